"""Sphinx's settings for the book."""

project = html_title = "forkjoin"
root_doc = "README"
extensions = ["myst_parser"]
myst_heading_anchors = 4
highlight_language = "none"
suppress_warnings = ["misc.highlighting_failure"]  # quoted JSON may leave parts out
smartquotes = False  # it would make a dash of an option's two hyphens

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_copy_source = html_use_index = html_show_copyright = False
# A page that is opened from a folder may not fetch another.
html_show_search_summary = False
