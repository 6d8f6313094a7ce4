import java.io.*;
import javax.xml.parsers.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.*;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;

/** The JDK's XML parser, XPath and XSLT compiler. */
public class Main {
    static final String STYLE = """
        <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:template match="/"><ul><xsl:apply-templates select="//book[@year mod 3 != 0]"><xsl:sort select="title"/></xsl:apply-templates></ul></xsl:template>
          <xsl:template match="book"><li id="{position()}"><xsl:value-of select="concat(title, ': ', sum(part/@pages))"/></li></xsl:template>
        </xsl:stylesheet>""";

    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder("<shelf>");
        for (int i = 0; i < 500; i++)
            text.append("<book year='%d'><title>T%d</title><part pages='%d'/><part pages='9'>x &lt; y</part></book>".formatted(1900 + i, i * 31 % 97, i));
        text.append("</shelf>");
        Templates style = TransformerFactory.newInstance().newTemplates(new StreamSource(new StringReader(STYLE)));
        long total = 0;
        for (int round = 0; round < 15; round++) {
            var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(text.toString())));
            StringWriter result = new StringWriter();
            style.newTransformer().transform(new DOMSource(document), new StreamResult(result));
            total += result.toString().length();
            total += XPathFactory.newInstance().newXPath().evaluate("count(//part[@pages > 99]/../title)", document).length();
        }
        System.out.println(total);
    }
}
