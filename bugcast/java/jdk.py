"""The JDK classes that programs most often extend, so that inheritance depth can be counted without a JDK."""

_CHILDREN = {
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
_PARENT = {child: parent for parent, children in _CHILDREN.items() for child in children.split()}


def depth(name: str) -> int:
    """Steps from a class outside the repository up to `Object`. An unknown one is taken to extend `Object`."""
    name = name.rpartition(".")[2]
    steps = int(name != "Object")
    while name in _PARENT:
        name, steps = _PARENT[name], steps + 1
    return steps
