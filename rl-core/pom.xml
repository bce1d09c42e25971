<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-core</artifactId>
  <name>rl-core</name>
  <description>Discovery, settings, the collector, the trainer, memories and preprocessors</description>

  <properties>
    <module.name>dev.bellman.core</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-nn</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-store</artifactId>
    </dependency>
    <!-- Found as a service, so that every stored run gets its report. -->
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-report</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
      <version>7.0.0</version>
      <classifier>classes</classifier>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.9</version>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-compression</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
    <dependency>
      <groupId>dev.hardwood</groupId>
      <artifactId>hardwood-core</artifactId>
      <version>1.0.1.Final</version>
    </dependency>
    <!-- Parquet's usual codec, which Hardwood leaves optional. -->
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
      <version>1.1.10.8</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The test kit depends on this module, so the tests compile what they use of it from source. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/../rl-store/src/test/java</root>
                <root>${project.basedir}/../rl-testkit/src/main/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>dev/bellman/core/**</include>
                <include>dev/bellman/testkit/*Test.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    <!-- Run by mvn install. -->
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- The users' API. All else is public only for Bellman's own packages and commands. -->
          <sourceFileIncludes>
            <sourceFileInclude>dev/bellman/core/*.java</sourceFileInclude>
            <sourceFileInclude>dev/bellman/core/event/*.java</sourceFileInclude>
            <sourceFileInclude>dev/bellman/core/memory/*.java</sourceFileInclude>
            <sourceFileInclude>dev/bellman/core/preprocess/*.java</sourceFileInclude>
            <sourceFileInclude>dev/bellman/core/settings/Settings.java</sourceFileInclude>
          </sourceFileIncludes>
          <additionalOptions>--source-path "${project.build.sourceDirectory}"</additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
