"""A study's pictures, audio and video, and its look."""

# By a file's name, the digest of its content.
Media = dict[str, str]
MediaName = str
Colour = str
