<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-runtime</artifactId>
  <name>rl-runtime</name>
  <description>Acts with an exported policy, on Java 17 and with no dependency</description>

  <properties>
    <module.name>dev.bellman.runtime</module.name>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
    <!-- Otherwise a second build would shade the jar of the first again. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
  </properties>

  <!-- Users get neither. The jar holds its own copy of the few classes of rl-api that it uses, under another name. -->
  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <relocations>
                <relocation>
                  <pattern>dev.bellman.api</pattern>
                  <shadedPattern>dev.bellman.runtime.shaded</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dev.bellman:rl-api</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                    <exclude>**/package-info.class</exclude>
                    <!-- Only Space.input leads there, which acting never calls. -->
                    <exclude>dev/bellman/api/graph/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <excludePackageNames>dev.bellman.runtime.program</excludePackageNames>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
