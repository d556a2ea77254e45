"""What the rules need to know of writing systems, as patterns for the `regex` module."""

# Scripts that put no space between words, or, as Korean, between a word and its particles.
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
