"""List the JDK classes that programs most often extend, so that inheritance depth can be counted without a JDK."""

from bugcast.java.declarations import last_name

_SUBCLASSES = {
    "Throwable": "Exception Error",
    "Error": "AssertionError LinkageError",
    "Exception": "RuntimeException IOException SQLException SAXException ParseException GeneralSecurityException"
    " TimeoutException ExecutionException InterruptedException TransformerException NamingException",
    "RuntimeException": "IllegalArgumentException IllegalStateException UnsupportedOperationException DOMException"
    " IndexOutOfBoundsException NoSuchElementException NullPointerException SecurityException UncheckedIOException",
    "IOException": "EOFException FileNotFoundException InterruptedIOException SocketException RemoteException",
    "AbstractCollection": "AbstractList AbstractSet AbstractQueue ArrayDeque",
    "AbstractList": "ArrayList Vector AbstractSequentialList",
    "AbstractSequentialList": "LinkedList",
    "AbstractSet": "HashSet TreeSet",
    "AbstractMap": "HashMap TreeMap WeakHashMap ConcurrentHashMap",
    "HashMap": "LinkedHashMap",
    "HashSet": "LinkedHashSet",
    "Vector": "Stack",
    "Dictionary": "Hashtable",
    "Hashtable": "Properties",
    "InputStream": "FilterInputStream ByteArrayInputStream FileInputStream ObjectInputStream PipedInputStream",
    "FilterInputStream": "BufferedInputStream DataInputStream",
    "OutputStream": "FilterOutputStream ByteArrayOutputStream FileOutputStream ObjectOutputStream",
    "FilterOutputStream": "BufferedOutputStream DataOutputStream PrintStream",
    "Reader": "FilterReader BufferedReader InputStreamReader StringReader",
    "Writer": "FilterWriter BufferedWriter OutputStreamWriter PrintWriter StringWriter",
    "ClassLoader": "SecureClassLoader",
    "SecureClassLoader": "URLClassLoader",
    "ResourceBundle": "ListResourceBundle",
    "Reference": "WeakReference SoftReference",
    "Format": "DateFormat NumberFormat",
    "EventObject": "AWTEvent",
    "Component": "Container Canvas",
    "Container": "JComponent Panel Window",
    "Panel": "Applet",
    "Applet": "JApplet",
    "Window": "Frame Dialog JWindow",
    "Frame": "JFrame",
    "Dialog": "JDialog",
    "JComponent": "JPanel JLabel JTable JTree JList JComboBox JScrollPane JToolBar JPopupMenu JMenuBar Box"
    " AbstractButton JTextComponent",
    "JLabel": "DefaultListCellRenderer DefaultTableCellRenderer DefaultTreeCellRenderer",
    "AbstractButton": "JButton JMenuItem JToggleButton",
    "JMenuItem": "JMenu JCheckBoxMenuItem",
    "JToggleButton": "JCheckBox JRadioButton",
    "JTextComponent": "JTextField JTextArea JEditorPane",
}
_SUPERCLASS = {subclass: name for name, subclasses in _SUBCLASSES.items() for subclass in subclasses.split()}


def depth(class_name: str) -> int:
    """Count the steps from a class outside the repository up to `Object`, which an unknown one is taken to extend."""
    name = last_name(class_name)
    steps = 0
    while name != "Object":
        name = _SUPERCLASS.get(name, "Object")
        steps += 1
    return steps
