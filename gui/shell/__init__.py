"""The main window round the pages: menus, sidebar, status bar and manual."""
