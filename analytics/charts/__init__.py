"""Charts as SVG with classes and no style attributes. `charts.css` gives them their looks.

Colour never stands alone: series differ in marker and dash, and stacked parts in hatching.
"""
