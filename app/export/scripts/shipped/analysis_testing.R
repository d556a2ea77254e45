# Picks each hypothesis's rows, tests it, and reports the results. The same for every study.

RESULTS <- "analysis-results-r.csv"
UNITS <- list(trials = "task", judgements = "stimulus", attempts = "question")
COMPARISONS <- list(above = `>`, at_least = `>=`, below = `<`, at_most = `<=`)
COLUMNS <- c(
  "hypothesis", "outcome", "model", "people", "rows", "difference", "difference_low", "difference_high",
  "standard_error", "statistic", "df_of_effect", "df", "p", "p_holm", "supported", "reason", "notes"
)

# `test` is "is", "not", "above", "at_least", "below" or "at_most". A missing value passes none.
where <- function(column, test, values) list(column = column, test = test, values = values)

# One row of the results. It has a `reason` in place of numbers if the data allows no test.
#
# model         linear, binary, ordinal, count or time
# compare       A factor's sides: the first less the second, or an F test of more. Two factors interact.
#               A side is a level, or a vector of levels that are pooled.
# counts        Where the outcome is a choice: the answers that count as 1
# kind          continuous, binary, ordinal, count or time, if the outcome is not of the model's kind
# limits        The lowest and highest value that the outcome can have
# average_over  The other factors, whose combinations of levels weigh equally, except those `left_out`
# baselines     Columns of which each value has its own baseline
# covariates    Columns to adjust for. Here and in `only`, "participants:age" is one of another table.
# only          Conditions that a row must meet, each made by where()
# sampled       The column of the tasks or stimuli, if they are clusters beside the people
# direction     "higher" or "lower", of the first side, for a one-sided test
# equivalence   The two bounds of a test of equivalence
# mark          What a reader must know of the hypothesis, such as that it was added late
test_hypothesis <- function(name, tables, table, outcome, model, compare, counts = NULL,
                            kind = if (model == "linear") "continuous" else model, limits = c(NA, NA),
                            average_over = list(), left_out = list(), baselines = NULL, covariates = NULL,
                            only = list(), sampled = NULL, direction = NULL, equivalence = NULL,
                            mark = NULL) {
  stopifnot(model %in% names(FAMILIES), direction %in% c("higher", "lower"))
  notes <- mark
  note <- function(...) notes <<- c(notes, paste0(...))
  ends <- if (kind == "binary") c(0, 1) else ifelse(is.na(limits), c(-Inf, Inf), limits)
  groups <- combinations(lapply(compare, unlist))
  strata <- setdiff(combinations(average_over), vapply(left_out, paste, "", collapse = " & "))
  contrasts <- Reduce(kronecker, lapply(compare, differences))

  numbers <- tryCatch(untestable = function(reason) list(reason = conditionMessage(reason)), {
    data <- analysed(tables, table)
    if ("block" %in% baselines && (is.null(data[["block"]]) || anyNA(data[["block"]]))) {
      baselines <- setdiff(baselines, "block")
      note("No baseline for each block: the data does not record it.")
    }
    needed <- c(outcome, names(compare), names(average_over), baselines, covariates, sampled)
    data <- complete_rows(tables, table, data, needed, only)
    values <- if (is.null(counts)) as_numbers(data[[outcome]]) else 1 * (data[[outcome]] %in% counts)
    require_possible(values, model, ends)
    rows <- in_cells(data, names(compare), groups, names(average_over), strata, note)
    rows$value <- values[rows$row]
    unit <- c(sampled, UNITS[[table]], NA)[1]
    rows$unit <- if (is.na(unit)) "" else as.character(data[[unit]][rows$row])
    require_enough(rows, sampled)
    terms <- data[rows$row, c(baselines, covariates), drop = FALSE]
    fitted_model <- model
    if (model == "time" && has_level_of_zeros(rows, terms, baselines)) {
      fitted_model <- "count"
      note("A whole condition, task, block or level of a covariate has only zeros,",
           " so the variance is quasi-Poisson.")
    }

    adjusters <- adjusters_of(terms, baselines, rows$cell, note)
    fit <- fit_model(fitted_model, rows$value, rows$cell, max(rows$cell) / length(groups), adjusters)
    spread <- covariance_of(contrasts, fit, rows, kind, !is.null(sampled))
    if (any(c(kind, model) %in% c("count", "time"))) ends[1] <- max(ends[1], 0)
    means <- fit$means
    for (end in ends) means[abs(means - end) < 1e-6 * population_sd(rows$value)] <- end
    estimates <- c(contrasts %*% means)
    tested <- if (length(estimates) > 1) {
      f_test(estimates, spread$covariance, spread$eta, spread$df)
    } else {
      widest <- diff(ends) * sum(pmax(contrasts, 0))
      t_test(estimates, sqrt(c(spread$covariance)), spread$df, widest, direction, equivalence)
    }
    c(tested, people = count_distinct(rows$person), rows = nrow(rows))
  })
  c(list(hypothesis = name, outcome = outcome, model = model, notes = paste(notes, collapse = " ")), numbers)
}

# A hypothesis that has no test. It still counts in Holm's correction.
untestable <- function(name, reason) list(hypothesis = name, reason = reason, notes = "")

# Prints the results and writes them as a CSV file. `correction` is "holm" or "none".
report <- function(tests, tables, folder, alpha, correction, notes = NULL) {
  column_of <- function(name) sapply(tests, function(test) c(test[[name]], NA)[[1]])
  results <- data.frame(sapply(COLUMNS, column_of, simplify = FALSE), stringsAsFactors = FALSE)
  results$p_holm <- p.adjust(results$p, "holm", n = nrow(results))
  results$supported <- as.integer(results[[c(holm = "p_holm", none = "p")[[correction]]]] < alpha)

  shown <- results[setdiff(COLUMNS, c("standard_error", "reason", "notes"))]
  shown[] <- lapply(shown, function(column) ifelse(is.na(column), "", sapply(column, format, digits = 4)))
  writeLines("")
  print(shown, row.names = FALSE, width = 200)
  writeLines("")
  for (test in tests) {
    if (!is.null(test$reason)) writeLines(paste0(test$hypothesis, " cannot be computed: ", test$reason, "."))
    if (nzchar(test$notes)) writeLines(paste0(test$hypothesis, ": ", test$notes))
  }
  notices <- simulation_notices(tables)
  results$data <- paste(notices, collapse = " ")
  write.csv(results, file.path(folder, RESULTS), row.names = FALSE, na = "", fileEncoding = "UTF-8")
  writeLines(c(notes, notices, paste0("The results are in ", file.path(folder, RESULTS), ".")))
  invisible(results)
}

# Each combination of some factors' levels, as text like "a & b". The last factor changes fastest.
combinations <- function(levels) {
  if (length(levels) == 0) return("")
  Reduce(function(before, last) paste(rep(before, each = length(last)), last, sep = " & "), levels)
}

# A row of the levels' weights for each difference: the first side less each other one.
differences <- function(sides) {
  shares <- sapply(sides, function(side) (unlist(sides) %in% side) / length(side))
  t(shares[, 1] - shares[, -1, drop = FALSE])
}

# The finished rows of the included people.
analysed <- function(tables, table) {
  people <- tables[["participants"]]
  data <- tables[[table]]
  if (is.null(people) || is.null(data)) give_up("it needs participants.csv and ", table, ".csv")
  is_kept <- data$participant %in% people$participant[people$included %in% TRUE & !is.na(people$condition)]
  if (table %in% c("trials", "judgements")) is_kept <- is_kept & !data$finished %in% FALSE
  if (!any(is_kept)) give_up(table, ".csv has no finished row of an included participant")
  data[is_kept, ]
}

# A column of the rows or of their participants.
column_of_rows <- function(tables, table, data, name) {
  column <- sub("^participants:", "", name)
  source <- if (column == name) table else "participants"
  if (!column %in% names(tables[[source]])) {
    give_up(source, ".csv has no column ", column, " (an export for sharing has no private columns)")
  }
  people <- tables[["participants"]]
  if (source == table) data[[column]] else people[[column]][match(data$participant, people$participant)]
}

# Yes and no become 1 and 0. An item that was text in an earlier version is loaded as text.
as_numbers <- function(values) {
  numbers <- suppressWarnings(as.numeric(if (is.factor(values)) as.character(values) else values))
  ifelse(abs(numbers) <= 1e50, numbers, NA)
}

# The rows that meet the conditions and have all the needed columns.
complete_rows <- function(tables, table, data, needed, only) {
  columns <- data[c("participant", UNITS[[table]])]
  for (name in needed) {
    values <- column_of_rows(tables, table, data, name)
    columns[[name]] <- if (is.factor(values)) values else as_numbers(values)
  }
  is_kept <- complete.cases(columns)
  for (condition in only) {
    values <- column_of_rows(tables, table, data, condition$column)
    if (!is.character(condition$values)) values <- as_numbers(values)
    passes <- switch(
      condition$test,
      is = values %in% condition$values,
      not = !values %in% condition$values,
      COMPARISONS[[condition$test]](values, condition$values)
    )
    is_kept <- is_kept & !is.na(values) & passes
  }
  if (!any(is_kept)) give_up("no row that it is about has all the values that it needs")
  columns[is_kept, , drop = FALSE]
}

require_possible <- function(values, model, ends) {
  is_possible <- !is.na(values) & values >= ends[1] & values <= ends[2]
  if (model %in% c("binary", "ordinal")) is_possible <- is_possible & values %% 1 == 0
  if (model %in% c("count", "time")) is_possible <- is_possible & values >= 0
  if (!all(is_possible)) {
    give_up("the outcome has the value ", values[!is_possible][1], ", which is not allowed")
  }
}

# The place, person, group and cell of each row that is in one. Cells are numbered from 1, group by group.
in_cells <- function(data, compared, groups, others, strata, note) {
  levels_in <- function(factors) {
    if (length(factors) == 0) "" else do.call(paste, c(unname(data[factors]), sep = " & "))
  }
  rows <- na.omit(data.frame(
    row = seq_len(nrow(data)), person = data$participant,
    group = match(levels_in(compared), groups), stratum = match(levels_in(others), strata)
  ))
  if (nrow(rows) == 0) give_up("nobody in the compared conditions has a value")
  filled <- sort(unique(rows$stratum))
  for (empty in strata[-filled]) note("Nobody has a value with ", empty, ", so that condition is left out.")
  rows$cell <- (rows$group - 1) * length(filled) + match(rows$stratum, filled)
  people <- tabulate(unique(rows[c("person", "cell")])$cell, length(groups) * length(filled))
  people <- matrix(people, ncol = length(groups))
  for (group in seq_along(groups)) {
    if (min(people[, group]) == 0) {
      empty <- c(groups[group], if (length(others) > 0) strata[filled[which.min(people[, group])]])
      give_up("nobody has a value with ", paste(empty, collapse = " & "))
    }
    if (max(people[, group]) < 2) give_up("only one person in a condition has a value with ", groups[group])
  }
  rows
}

require_enough <- function(rows, sampled) {
  if (!is.null(sampled) && min(tapply(rows$unit, rows$cell, count_distinct)) < 2) {
    give_up("a condition has only one ", sampled, ", which is too few for a sample")
  }
  if (count_distinct(rows$value) == 1) give_up("the outcome is always ", rows$value[1])
}

# Whether some rows to which the model can give a mean of their own are all 0.
has_level_of_zeros <- function(rows, terms, baselines) {
  has_levels <- function(term) !is.numeric(term) || count_distinct(term) == 2
  levels <- c(rows[c("cell", "unit")], terms[baselines], Filter(has_levels, terms))
  any(vapply(levels, function(level) 0 %in% tapply(rows$value, level, max), TRUE))
}

# The interval is two-sided and 95%, and no wider than the outcome's range allows.
t_test <- function(difference, error, df, widest, direction, bounds) {
  t <- difference / error
  p <- if (!is.null(bounds)) {
    max(pt((bounds[1] - difference) / error, df), pt((difference - bounds[2]) / error, df))
  } else if (!is.null(direction)) {
    pt(t, df, lower.tail = direction == "lower")
  } else {
    2 * pt(-abs(t), df)
  }
  interval <- difference + c(-1, 1) * qt(0.975, df) * error
  if (abs(difference) <= widest) interval <- pmin(pmax(interval, -widest), widest)
  list(difference = difference, difference_low = interval[1], difference_high = interval[2],
       standard_error = error, statistic = t, df_of_effect = 1, df = df, p = p)
}

f_test <- function(estimates, covariance, eta, df) {
  size <- length(estimates)
  if (eta <= size - 1) give_up("there are too few people or tasks to test this many differences together")
  f <- sum(estimates * solve(covariance, estimates)) * (eta - size + 1) / (eta * size)
  list(statistic = f, df_of_effect = size, df = df, p = pf(f, size, df, lower.tail = FALSE))
}
