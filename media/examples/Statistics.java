import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Each hint is the model's guess at a name. Try the code actions on a variable. */
public class Statistics {
    static int sum(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    static int indexOf(String[] items, String target) {
        for (int index = 0; index < items.length; index++) {
            if (items[index].equals(target)) {
                return index;
            }
        }
        return -1;
    }

    static List<String> readLines(String file) throws IOException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader reader = new BufferedReader(new FileReader(file))) {
            String line;
            while ((line = reader.readLine()) != null) {
                lines.add(line);
            }
        }
        return lines;
    }

    static boolean contains(int[] array, int key) {
        boolean found = false;
        for (int element : array) {
            if (element == key) {
                found = true;
            }
        }
        return found;
    }
}
