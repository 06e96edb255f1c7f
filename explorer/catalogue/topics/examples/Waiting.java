import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;

/** The topics about a task that waits. */
class Waiting extends Examples {
  static final List<String> urls = Collections.nCopies(8, "url");
  static volatile CountDownLatch begun;
  static volatile CountDownLatch allQueried;
  static volatile CompletableFuture<String> reply;
  static ForkJoinTask<?> load;
  static ForkJoinTask<?> report;
  static ForkJoinTask<?> mail;

  /** A slow server, of which the pool knows nothing. */
  static String fetch(String url) {
    CountDownLatch replied = new CountDownLatch(1);
    query(url).thenRun(replied::countDown);
    await(replied);
    return url;
  }

  static CompletableFuture<String> query(String url) {
    CompletableFuture<String> held = reply;
    begun.countDown();
    allQueried.countDown();
    return held;
  }

  static void holdReplies(int callsToAwait) {
    begun = new CountDownLatch(callsToAwait);
    allQueried = new CountDownLatch(urls.size());
    reply = new CompletableFuture<>();
  }

  /** A query that was still queued afterwards would count down the next example's latch. */
  static void releaseReplies() {
    reply.complete("");
    await(allQueried);
  }

  static void parse(String page) {}

  public static String blockingIo(boolean isWrong) {
    ForkJoinPool pool = new ForkJoinPool(2);
    holdReplies(2);
    for (String url : urls) {
      if (isWrong) {  // blocking-io
        // Wrong: the worker waits, and nothing takes its place.
        pool.execute(() -> parse(fetch(url)));
      } else {
        // Right: wait on another executor, and compute in the pool.
        CompletableFuture.supplyAsync(() -> fetch(url), ioExecutor)
            .thenAcceptAsync(page -> parse(page), pool);
      }
    }
    await(begun);
    String seen = runsNewTask(pool, !isWrong);
    releaseReplies();
    return seen;
  }

  static List<String> fetchAll(boolean isWrong) {
    if (isWrong) {  // common-pool
      // Wrong: these calls wait in the pool that the whole process shares.
      return urls.parallelStream().map(url -> fetch(url)).collect(Collectors.toList());
    } else {
      // Right: start them all on an executor of your own, and then wait.
      List<CompletableFuture<String>> calls = urls.stream()
          .map(url -> CompletableFuture.supplyAsync(() -> fetch(url), ioExecutor))
          .collect(Collectors.toList());
      return calls.stream().map(CompletableFuture::join).collect(Collectors.toList());
    }
  }

  public static String commonPool(boolean isWrong) {
    holdReplies(3);  // the caller and both workers
    CompletableFuture<?> caller = CompletableFuture.runAsync(() -> fetchAll(isWrong), ioExecutor);
    await(begun);
    String seen = runsNewTask(ForkJoinPool.commonPool(), !isWrong);
    releaseReplies();
    caller.join();
    return seen;
  }

  public static String compensation(boolean isWrong) {
    holdReplies(urls.size());
    if (isWrong) {  // compensation
      // Wrong: a worker that waits in join gets a spare, so all the queries run at once.
      ExecutorService pool = new ForkJoinPool(2);
      urls.forEach(url -> pool.execute(() -> query(url).join()));
    } else {
      // Right: this pool never has more than two threads.
      ExecutorService pool = Executors.newFixedThreadPool(2);
      urls.forEach(url -> pool.execute(() -> query(url).join()));
    }
    boolean allAtOnce = happens(begun, isWrong);
    releaseReplies();
    return allAtOnce ? "all wait at once" : "few wait at once";
  }

  static void prepare() {
    await(begun);
  }

  public static String lockAcrossJoin(boolean isWrong) {
    Map<String, Integer> cache = new HashMap<>();
    begun = new CountDownLatch(1);
    ForkJoinTask<Integer> child = ForkJoinTask.adapt(() -> {
      begun.countDown();
      synchronized (cache) {
        return cache.size();
      }
    });
    return ends(new ForkJoinPool(2), () -> {
      if (isWrong) {  // lock-across-join
        // Wrong: if another worker takes child, and child needs the lock, neither goes on.
        synchronized (cache) {
          child.fork();
          prepare();
          cache.put("total", child.join());
        }
      } else {
        // Right: join first, and lock only to store the result.
        child.fork();
        prepare();
        int total = child.join();
        synchronized (cache) {
          cache.put("total", total);
        }
      }
    }, !isWrong);
  }

  public static String joinCycle(boolean isWrong) {
    ForkJoinTask<String> page = ForkJoinTask.adapt(() -> "page");
    return ends(new ForkJoinPool(2), () -> {
      if (isWrong) {  // join-cycle
        // Wrong: this counts on some other task to fork page, and waits for ever if none does.
        parse(page.join());
      } else {
        // Right: whoever joins a task has forked it.
        page.fork();
        parse(page.join());
      }
    }, !isWrong);
  }

  /** It lasts until another worker has taken what this one has forked. */
  static void read() {
    begun.countDown();
    while (ForkJoinTask.getQueuedTaskCount() > 0) {
      Thread.yield();
    }
  }

  static void send() {}

  public static String helpingDeadlock(boolean isWrong) {
    begun = new CountDownLatch(1);
    return ends(new ForkJoinPool(2), () -> {
      if (isWrong) {  // helping-deadlock
        // Wrong: while report joins load, its worker may run mail, on top of report.
        load = ForkJoinTask.adapt(() -> { mail.fork(); read(); });
        report = ForkJoinTask.adapt(() -> { load.fork(); prepare(); load.join(); });
        mail = ForkJoinTask.adapt(() -> { report.join(); send(); });
        report.invoke();
      } else {
        // Right: mail is forked only when what it needs is done, so it joins nothing.
        load = ForkJoinTask.adapt(() -> read());
        report = ForkJoinTask.adapt(() -> { load.fork(); prepare(); load.join(); mail.fork(); });
        mail = ForkJoinTask.adapt(() -> send());
        report.invoke();
      }
    }, !isWrong);
  }
}
