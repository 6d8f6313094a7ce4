<!-- It builds offline from Debian's Maven repository. The test kit gives the plugins' versions. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <properties>
    <!-- In newer classes JaCoCo puts a dynamic constant, which Debian's Mockito cannot read. -->
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-engine</artifactId>
      <version>debian</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>debian</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>${maven-compiler-plugin}</version></plugin>
      <plugin><artifactId>maven-jar-plugin</artifactId><version>${maven-jar-plugin}</version></plugin>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>${maven-resources-plugin}</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>${maven-surefire-plugin}</version></plugin>
    </plugins>
  </build>
  <profiles>
    <!-- Mockito's inline mocks, which attach an agent and retransform the mocked class. -->
    <profile>
      <id>inline</id>
      <build><testResources><testResource><directory>src/test/inline</directory></testResource></testResources></build>
    </profile>
  </profiles>
</project>
