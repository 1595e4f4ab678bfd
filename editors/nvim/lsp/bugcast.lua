return {
  cmd = { 'bugcast', 'server' },
  filetypes = { 'java' },
  -- Not pom.xml, or every Maven module would start a server of its own.
  root_markers = { '.git' },
}
