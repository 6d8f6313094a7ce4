import java.io.*;
import java.text.*;
import java.util.*;
import java.util.regex.*;
import java.util.spi.ToolProvider;

/** Regular expressions, formatting and collation, on what `javap` prints. */
public class Main {
    public static void main(String[] args) {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", "-p", "java.util.TreeMap", "java.lang.Thread");
        Pattern instruction = Pattern.compile("^\\s*(\\d+): ([a-z_0-9]+)\\s*(?:#(\\d+))?.*?(?://\\s*(\\w+) (.*))?$");
        Map<String, IntSummaryStatistics> offsets = new TreeMap<>(Collator.getInstance(Locale.ROOT));
        StringBuilder report = new StringBuilder();
        for (Scanner lines = new Scanner(listing.toString()); lines.hasNextLine(); ) {
            Matcher match = instruction.matcher(lines.nextLine());
            if (!match.matches()) continue;
            offsets.computeIfAbsent(match.group(2), name -> new IntSummaryStatistics()).accept(Integer.parseInt(match.group(1)));
            if (match.group(4) != null) report.append(MessageFormat.format("{0} at {1,number}%n", match.group(5), report.length()));
        }
        offsets.forEach((name, all) -> report.append(String.format("%-16s%6d%8.2f%n", name, all.getCount(), all.getAverage())));
        System.out.println(report.length() > 0);
    }
}
