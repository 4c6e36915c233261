import java.io.BufferedReader;
import java.io.FileReader;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;

/**
 * Fits and scores one Weka classifier, and prints its times and accuracy as JSON.
 *
 * <p>Arguments: ARFF FIT_ROWS FIRST_TEST_ROW TEST_ROWS CLASS [OPTION...]
 */
public class Weka {
  public static void main(String[] args) throws Exception {
    int fitRows = Integer.parseInt(args[1]);
    int firstTest = Integer.parseInt(args[2]);
    int testRows = Integer.parseInt(args[3]);
    Instances all = read(args[0], firstTest + testRows);
    Instances fit = new Instances(all, 0, fitRows);
    Instances test = new Instances(all, firstTest, testRows);

    // The fastest of several runs leaves out the compiler's warming up.
    Classifier classifier = null;
    double least = Double.POSITIVE_INFINITY;
    double began = now();
    for (int run = 0; run < 10 && now() - began < 3; run++) {
      classifier = Classifier.forName(args[4], Arrays.copyOfRange(args, 5, args.length));
      System.gc();
      double start = now();
      classifier.buildClassifier(fit);
      least = Math.min(least, now() - start);
    }

    int right = 0;
    double[] queries = new double[testRows];
    for (int i = 0; i < testRows; i++) {
      double start = now();
      double answer = classifier.classifyInstance(test.instance(i));
      queries[i] = now() - start;
      if (answer == test.instance(i).classValue()) {
        right++;
      }
    }
    Arrays.sort(queries);
    System.out.printf(
        "{\"seconds\": %s, \"seconds_per_query\": %s, \"accuracy\": %s}%n",
        least, queries[testRows / 2], (double) right / testRows);
  }

  /** Reads the first rows, less the columns with no value, which would only slow Weka down. */
  static Instances read(String path, int rows) throws Exception {
    try (BufferedReader file = new BufferedReader(new FileReader(path))) {
      ArffReader reader = new ArffReader(file, rows);
      Instances all = reader.getStructure();
      while (all.numInstances() < rows) {
        all.add(reader.readInstance(all));
      }
      for (int a = all.numAttributes() - 2; a >= 0; a--) {
        if (all.attributeStats(a).missingCount == rows) {
          all.deleteAttributeAt(a);
        }
      }
      all.setClassIndex(all.numAttributes() - 1);
      return all;
    }
  }

  static double now() {
    return System.nanoTime() / 1e9;
  }
}
