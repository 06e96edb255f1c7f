package recorder.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Loads a JDK's fork/join classes from its rt.jar, instrumented and under new names. It also loads
 * the package {@code recorder.program}, which is compiled against the host's fork/join API and
 * relinked here to those classes.
 */
public final class JdkLoader extends ClassLoader {
  /** These serve only a security manager, so they are never loaded. */
  private static final Pattern JAVA_ONLY = Pattern.compile(".*\\$Innocuous.*");

  private final Map<String, byte[]> jdkClasses = new HashMap<>();

  public JdkLoader(Path runtimeJar) throws IOException {
    super(JdkLoader.class.getClassLoader());
    List<ClassNode> originals = readForkJoinClasses(runtimeJar);
    Instrumenter instrumenter = new Instrumenter(originals);
    for (ClassNode original : originals) {
      instrumenter.instrument(original);
      Renamer renamer = new Renamer(original.name);
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      original.accept(new ClassRemapper(writer, renamer));
      jdkClasses.put(renamer.map(original.name).replace('/', '.'), writer.toByteArray());
    }
  }

  private static List<ClassNode> readForkJoinClasses(Path runtimeJar) throws IOException {
    List<ClassNode> classes = new ArrayList<>();
    try (ZipFile jar = new ZipFile(runtimeJar.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (Renamer.isForkJoin(entry.getName()) && !JAVA_ONLY.matcher(entry.getName()).matches()) {
          ClassNode node = new ClassNode();
          new ClassReader(jar.getInputStream(entry)).accept(node, 0);
          classes.add(node);
        }
      }
    }
    return classes;
  }

  /** Leaves no trace of earlier runs. A new loader would too, but would discard compiled code. */
  public void resetStatics() throws ReflectiveOperationException {
    Class<?> task = loadClass("recorder.jdk.ForkJoinTask");
    Arrays.fill((Object[]) staticField(task, "exceptionTable").get(null), null);

    Class<?> pool = Class.forName("recorder.jdk.ForkJoinPool", true, this);
    if (jdkClasses.containsKey("recorder.jdk.CountedCompleter")) {
      Method makeCommonPool = pool.getDeclaredMethod("makeCommonPool");
      makeCommonPool.setAccessible(true);
      staticField(pool, "common").set(null, makeCommonPool.invoke(null));
    }
  }

  private static Field staticField(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] code = name.startsWith("recorder.program.") ? relink(name) : jdkClasses.get(name);
      return code == null ? super.loadClass(name, resolve)
                          : defineClass(name, code, 0, code.length);
    }
  }

  private byte[] relink(String name) throws ClassNotFoundException {
    String internalName = name.replace('.', '/');
    try (InputStream code = getParent().getResourceAsStream(internalName + ".class")) {
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(code).accept(new ClassRemapper(writer, new Renamer(internalName)), 0);
      return writer.toByteArray();
    } catch (IOException cause) {
      throw new ClassNotFoundException(name, cause);
    }
  }
}
