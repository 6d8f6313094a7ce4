import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Parsing, querying and printing HTML. */
public class Main {
    public static void main(String[] args) {
        StringBuilder page = new StringBuilder("<!doctype html><title>List</title><table>");
        for (int i = 0; i < 300; i++)
            page.append("<tr class='row r").append(i % 7).append("'><td><a href='/item?id=").append(i)
                .append("'>Item &amp; <b>part<i>").append(i).append("</b></i></a><td><p>Some text<br>and more");
        long total = 0;
        for (int round = 0; round < 25; round++) {
            Document document = Jsoup.parse(page.toString(), "http://localhost/");
            document.select("tr.r" + round % 7 + " > td a[href*=1]").forEach(link -> link.addClass("seen"));
            total += document.select(".seen b, p:contains(more)").text().length() + document.outerHtml().length();
        }
        System.out.println(total);
    }
}
