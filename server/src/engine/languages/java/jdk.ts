const FIELDLESS = {
  'java.lang':
    'Object Runnable Iterable Comparable Cloneable AutoCloseable CharSequence Appendable Readable Number ThreadLocal InheritableThreadLocal ClassLoader ClassValue Throwable Exception RuntimeException Error Thread.UncaughtExceptionHandler',
  'java.lang.reflect': 'InvocationHandler',
  'java.io': 'Serializable Closeable Flushable FileFilter FilenameFilter InputStream OutputStream IOException',
  'java.nio.file': 'FileVisitor SimpleFileVisitor PathMatcher DirectoryStream.Filter',
  'java.security': 'PrivilegedAction PrivilegedExceptionAction Principal',
  'java.util':
    'Iterator ListIterator Enumeration Comparator Collection List Set Map Map.Entry Queue Deque AbstractCollection AbstractSet AbstractQueue AbstractMap HashMap LinkedHashMap TreeMap HashSet TreeSet TimerTask Observer EventListener',
  'java.util.concurrent':
    'Callable Executor Future FutureTask ThreadFactory RejectedExecutionHandler RecursiveTask RecursiveAction',
  'java.util.function':
    'Function BiFunction Consumer BiConsumer Supplier Predicate BiPredicate UnaryOperator BinaryOperator BooleanSupplier IntSupplier IntConsumer IntFunction IntPredicate IntUnaryOperator IntBinaryOperator ToIntFunction LongSupplier DoubleSupplier DoubleUnaryOperator',
  'java.awt.event':
    'ActionListener ItemListener KeyListener KeyAdapter MouseListener MouseAdapter WindowAdapter FocusListener FocusAdapter',
  'java.beans': 'PropertyChangeListener',
};

const WITH_FIELDS = {
  'java.lang.Thread': 'MIN_PRIORITY NORM_PRIORITY MAX_PRIORITY',
  'java.io.FilterInputStream': 'in',
  'java.io.FilterOutputStream': 'out',
  'java.io.BufferedInputStream': 'in buf count pos markpos marklimit',
  'java.io.BufferedOutputStream': 'out buf count',
  'java.io.ByteArrayInputStream': 'buf pos mark count',
  'java.io.ByteArrayOutputStream': 'buf count',
  'java.io.PrintStream': 'out',
  'java.io.PrintWriter': 'out lock',
  'java.io.Reader': 'lock',
  'java.io.Writer': 'lock',
  'java.io.FilterReader': 'in lock',
  'java.io.FilterWriter': 'out lock',
  'java.util.AbstractList': 'modCount',
  'java.util.ArrayList': 'modCount',
  'java.util.LinkedList': 'modCount',
  'java.util.Vector': 'modCount elementData elementCount capacityIncrement',
  'java.util.Properties': 'defaults',
};

/** The fields that a subclass inherits from the JDK types that local classes most often extend. */
export const JDK_FIELDS = new Map<string, string[]>([
  ...Object.entries(FIELDLESS).flatMap(([prefix, names]) =>
    names.split(' ').map((name): [string, string[]] => [`${prefix}.${name}`, []]),
  ),
  ...Object.entries(WITH_FIELDS).map(([name, fields]): [string, string[]] => [name, fields.split(' ')]),
]);
