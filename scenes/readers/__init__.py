"""One reader for each format, and the steps that they share.

A reader gives a `Model`: a graph of nodes in the file's own axes and units, whose pictures are named but not decoded.
`placement` turns the graph into parts in the world, and `painting` decodes the pictures that those parts use.
"""
