<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-tools</artifactId>
  <name>rl-tools</name>
  <description>What rl check, export and doctor do; internal</description>

  <properties>
    <module.name>dev.bellman.tools</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-runtime</artifactId>
    </dependency>
  </dependencies>
</project>
