<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-env-remote</artifactId>
  <name>rl-env-remote</name>
  <description>Environments in other processes: Gymnasium, worker JVMs and clusters</description>

  <properties>
    <module.name>dev.bellman.env.remote</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-algo-reinforce</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-backend-cpu</artifactId>
      <scope>test</scope>
    </dependency>
  <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-env-games</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
