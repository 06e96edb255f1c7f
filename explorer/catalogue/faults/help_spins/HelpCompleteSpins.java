import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * helpComplete spins for as long as the caller's newest fork is a completer of another tree. With
 * nobody to steal that fork, it never returns.
 *
 * <p>Run it with {@code java HelpCompleteSpins.java}, on JDK 11 or later.
 */
public class HelpCompleteSpins {
  public static void main(String[] arguments) throws Exception {
    CountedCompleter<Void> stranger = new CountedCompleter<>() {
      @Override
      public void compute() {
        tryComplete();
      }
    };
    CountDownLatch returned = new CountDownLatch(1);
    new ForkJoinPool(1).execute(new CountedCompleter<Void>() {
      @Override
      public void compute() {
        stranger.fork();
        helpComplete(1);
        returned.countDown();
        tryComplete();
      }
    });
    System.out.println(returned.await(2, TimeUnit.SECONDS)
            ? "not seen: helpComplete returned"
            : "FAULT: helpComplete has not returned after 2 s");
  }
}
