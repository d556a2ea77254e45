"""Getting pictures, audio and video into a study, and a study with them into one ZIP file."""
