<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>td3</artifactId>
  <version>1.0</version>

  <properties>
    <bellman.version>0.1.0</bellman.version>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <argLine>--add-modules=jdk.incubator.vector --add-opens=java.base/java.nio=ALL-UNNAMED --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:ObjectAlignmentInBytes=64</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
      <version>${bellman.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-nn</artifactId>
      <version>${bellman.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-testkit</artifactId>
      <version>${bellman.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-backend-cpu</artifactId>
      <version>${bellman.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-env-pendulum</artifactId>
      <version>${bellman.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>td3</finalName>
    <plugins>
      <!-- Finds an installed JDK 25, whichever Java runs Maven. -->
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
    </plugins>
  </build>
</project>
