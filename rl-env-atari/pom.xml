<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-env-atari</artifactId>
  <name>rl-env-atari</name>
  <description>Atari games on the Arcade Learning Environment, and Paddle</description>

  <properties>
    <module.name>dev.bellman.env.atari</module.name>
    <ale.version>0.7.3-1.5.7</ale.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ale</artifactId>
      <version>${ale.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ale</artifactId>
      <version>${ale.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ale</artifactId>
      <version>${ale.version}</version>
      <classifier>macosx-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ale</artifactId>
      <version>${ale.version}</version>
      <classifier>windows-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-backend-cpu</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
