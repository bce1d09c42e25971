<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-backend-cpu</artifactId>
  <name>rl-backend-cpu</name>
  <description>Runs tensor graphs in pure Java on the Vector API</description>

  <properties>
    <module.name>dev.bellman.backend.cpu</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs>
            <arg>--add-modules=jdk.incubator.vector</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
