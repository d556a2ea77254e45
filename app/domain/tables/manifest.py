"""The files by which an export says whether it is whole. The export writes them; the analysis reads them."""

MANIFEST = "manifest.json"
UNFINISHED = "UNFINISHED.txt"
# In the manifest. Raise it when a new export corrects values that an older one has.
CORRECTIONS = 1
