"""Works out where everything goes in a picture of a map. Templates write the SVG."""
