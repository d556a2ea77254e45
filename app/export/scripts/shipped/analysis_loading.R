# Loads the tables of a Planlab export with their types and labels. The same for every study.
#
# - A column with fixed values is a factor, with its levels in the study's order.
# - Yes and no are TRUE and FALSE, times are in UTC, and only an empty cell is NA.
# - attr(column, "label") says what a column means, and attr(column, "labels") what its values do.

# The tables and the scripts are in UTF-8.
for (locale in c("C.UTF-8", "en_US.UTF-8", ".UTF-8")) {
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
}

load_tables <- function(folder, names) {
  codebook <- read_text(file.path(folder, "codebook.csv"))
  labels <- read_text(file.path(folder, "analysis_labels.csv"))
  sapply(names, simplify = FALSE, function(name) {
    file <- paste0(name, ".csv")
    load_table(file.path(folder, file), codebook[codebook$file == file, ], labels[labels$file == file, ])
  })
}

# Copies in which each level goes by its label.
with_labels <- function(tables) {
  lapply(tables, function(table) {
    for (column in names(Filter(is.factor, table))) {
      codes <- levels(table[[column]])
      labels <- attr(table[[column]], "labels")
      shown <- ifelse(codes %in% labels, names(labels)[match(codes, labels)], codes)
      # R would merge two levels that have the same label.
      is_shared <- shown %in% shown[duplicated(shown)]
      levels(table[[column]]) <- ifelse(is_shared, paste0(shown, " (", codes, ")"), shown)
    }
    table
  })
}

# What must be said of data that is not of people and models.
simulation_notices <- function(tables) {
  people <- tables[["participants"]]
  trials <- tables[["trials"]]
  bots <- sum(people[["bot"]], na.rm = TRUE)
  scripted <- sum(trials[["assistant"]] == "scripted", na.rm = TRUE)
  c(
    if (bots > 0) {
      sprintf("Bot data: bots are %d of %d participants. Nothing here is evidence about people.",
              bots, nrow(people))
    },
    if (scripted > 0) {
      sprintf("Scripted assistant: it ran %d of %d trials. They are no evidence about any language model.",
              scripted, nrow(trials))
    }
  )
}

describe <- function(tables) {
  sizes <- sprintf("%s: %d rows, %d columns", names(tables), vapply(tables, nrow, 0L), lengths(tables))
  writeLines(c(sizes, simulation_notices(tables)))
}

load_table <- function(file, codebook, labels) {
  table <- read_text(file)
  for (column in intersect(names(table), codebook$column)) {
    entry <- codebook[codebook$column == column, ]
    known <- labels[labels$column == column, ]
    values <- typed(table[[column]], entry$type, known$value)
    attr(values, "label") <- entry$description
    if (nrow(known) > 0) {
      attr(values, "labels") <- setNames(if (is.factor(values)) known$value else as.numeric(known$value),
                                         known$label)
    }
    table[[column]] <- values
  }
  table
}

# Every cell as text, without the apostrophe that keeps a spreadsheet from running it.
read_text <- function(file) {
  read <- function(...) {
    scan(file, sep = ",", quote = "\"", na.strings = "", encoding = "UTF-8", quiet = TRUE, ...)
  }
  header <- sub("^\ufeff?'?", "", read(what = "", nlines = 1))
  columns <- read(what = rep(list(""), length(header)), skip = 1, multi.line = FALSE)
  columns <- setNames(lapply(columns, function(cells) sub("^'", "", cells)), header)
  data.frame(columns, check.names = FALSE, stringsAsFactors = FALSE)
}

typed <- function(text, type, levels) {
  if (type %in% c("integer", "number")) return(as.numeric(text))
  if (type == "yes/no") return(as.numeric(text) == 1)
  if (type == "time") return(as.POSIXct(text, format = "%Y-%m-%dT%H:%M:%OSZ", tz = "UTC"))
  if (length(levels) == 0) return(text)
  # An earlier version of the study may have had other values.
  factor(text, levels = union(levels, sort(unique(text), method = "radix")))
}
