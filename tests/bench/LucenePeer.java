import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopScoreDocCollector;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;

/**
 * Lucene's side of the benchmark, which lucene.tcl drives over a pipe.
 *
 * `LucenePeer build DIRECTORY` indexes each line of its input as a document.
 * `LucenePeer serve DIRECTORY` answers each line, a request with tabs between its parts, with one.
 */
final class LucenePeer {
    private static final String FIELD = "body";
    private static final int WANTED = 10;

    private final IndexSearcher searcher;

    private LucenePeer(Directory directory) throws IOException {
        searcher = new IndexSearcher(DirectoryReader.open(directory));
        searcher.setQueryCache(null);
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var directory = new MMapDirectory(Path.of(arguments[1]));
        if (arguments[0].equals("build")) {
            build(directory, input);
            return;
        }
        var peer = new LucenePeer(directory);
        for (String line; (line = input.readLine()) != null;)
            System.out.println(peer.answer(List.of(line.split("\t"))));
    }

    /** On ASCII text these are invindex's words. */
    private static final class Words extends Analyzer {
        @Override
        protected TokenStreamComponents createComponents(String field) {
            Tokenizer runs = CharTokenizer.fromTokenCharPredicate(Character::isLetterOrDigit);
            return new TokenStreamComponents(runs, new LowerCaseFilter(runs));
        }
    }

    private static void build(Directory directory, BufferedReader input) throws IOException {
        // This policy keeps documents in order, so a hit's number gives its id with no lookup.
        var config = new IndexWriterConfig(new Words()).setMergePolicy(new LogDocMergePolicy());
        try (var writer = new IndexWriter(directory, config.setRAMBufferSizeMB(256))) {
            for (String line; (line = input.readLine()) != null;)
                writer.addDocument(List.of(new TextField(FIELD, line, Field.Store.NO)));
            writer.forceMerge(1);
        }
    }

    private Object answer(List<String> request) throws IOException {
        switch (request.get(0)) {
        case "tokens":
            return searcher.getIndexReader().getSumTotalTermFreq(FIELD);
        case "milliseconds compiling":
            return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        case "count":
            return searcher.count(parse(request.get(1)));
        case "best":
            return Arrays.stream(best(request.get(1)))
                .map(hit -> String.valueOf(hit.doc + 1))
                .collect(Collectors.joining(" "));
        case "time":
            return meanTime(Double.parseDouble(request.get(1)), request.subList(2, request.size()));
        default:
            throw new IllegalArgumentException("unknown request: " + request);
        }
    }

    /** Reads just the forms that queries.tcl writes, so Lucene pays for no general parser. */
    private static Query parse(String text) {
        if (text.startsWith("\""))
            return new PhraseQuery(FIELD, text.substring(1, text.length() - 1).split(" "));
        if (!text.contains(" "))
            return new TermQuery(new Term(FIELD, text));
        Occur occur = text.contains(" OR ") ? Occur.SHOULD : Occur.MUST;
        var query = new BooleanQuery.Builder();
        for (String word : text.split(" ")) {
            if (!word.equals("OR"))
                query.add(new TermQuery(new Term(FIELD, word)), occur);
        }
        return query.build();
    }

    private ScoreDoc[] best(String text) throws IOException {
        // Counting no more hits than it returns lets Lucene skip those that cannot compete.
        var collector = TopScoreDocCollector.create(WANTED, WANTED);
        searcher.search(parse(text), collector);
        return collector.topDocs().scoreDocs;
    }

    /** Seconds for a query, over as many whole passes as fill `leastSeconds`. */
    private double meanTime(double leastSeconds, List<String> queries) throws IOException {
        long start = System.nanoTime();
        long searches = 0;
        double elapsed;
        do {
            for (String query : queries)
                best(query);
            searches += queries.size();
            elapsed = (System.nanoTime() - start) / 1e9;
        } while (elapsed < leastSeconds);
        return elapsed / searches;
    }
}
