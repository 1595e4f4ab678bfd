package lending;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every title that the library owns. */
public final class Catalogue {
    private final Map<String, Book> byIsbn = new HashMap<>();

    public void add(Book book) {
        byIsbn.put(book.isbn(), book);
    }

    public Optional<Book> find(String isbn) {
        return Optional.ofNullable(byIsbn.get(isbn));
    }

    public List<Book> search(String word) {
        return byIsbn.values().stream()
                .filter(book -> book.title().contains(word))
                .sorted(Comparator.comparing(Book::title))
                .toList();
    }

    public int size() {
        return byIsbn.size();
    }

    public static boolean isValidIsbn(String isbn) {
        if (isbn.length() != 13) {
            return false;
        }
        int sum = 0;
        for (int i = 0; i < 13; i++) {
            sum += (isbn.charAt(i) - '0') * (i % 2 == 0 ? 1 : 3);
        }
        return sum % 10 == 0;
    }
}
