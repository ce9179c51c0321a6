"""Works out where everything goes in a picture of a map or a board. Templates write the SVG."""
