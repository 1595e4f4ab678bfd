"""bugcast tells a Java team where its next bugs will be, and why."""
