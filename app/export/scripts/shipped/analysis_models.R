# The regression behind each test, and its cluster-robust errors. The same for every study.
#
# The numbered steps and the letters are those of "How hypotheses are tested" in Planlab's manual.
# Base R has no CR2 errors, so they are worked out here. For a linear model with people as the only
# clusters, the package clubSandwich gives the same.

FAMILIES <- list(
  linear = gaussian(), binary = quasibinomial(), ordinal = quasibinomial(), count = quasipoisson(),
  time = Gamma("log")
)
# Each response moves this share of the way to the middle, so that a cell of zeros has a finite coefficient.
NUDGE <- 1e-8

# Ends a test that the data does not allow, and says why.
give_up <- function(...) stop(errorCondition(paste0(...), class = "untestable"))

count_distinct <- function(values) length(unique(values))
population_sd <- function(values) sqrt(mean((values - mean(values))^2))
trace_of <- function(square) sum(diag(square))

# Each row less the mean of the rows that have the same codes.
centred <- function(columns, ...) {
  set <- as.integer(factor(paste(...)))
  columns - (rowsum(columns, set) / tabulate(set))[set, , drop = FALSE]
}

# Step 1: the columns of the baselines and covariates, as far as the data tells them apart.
adjusters_of <- function(terms, baselines, cell, note) {
  kept <- matrix(0, length(cell), 0)
  for (name in names(terms)) {
    term <- terms[[name]]
    if (count_distinct(term) == 1) next
    if (name %in% baselines || !is.numeric(term)) {
      columns <- 1 * outer(as.character(term), unique(as.character(term))[-1], "==")
    } else {
      columns <- (term - mean(term)) / population_sd(term)
    }
    wider <- cbind(kept, columns)
    distinct <- independent(wider, 0 * cell)
    if (length(independent(wider, cell)) == length(distinct)) {
      kept <- wider[, distinct, drop = FALSE]
    } else if (name %in% baselines) {
      note("No baseline for each ", name, ": the data cannot tell those from the conditions.")
    } else {
      give_up("the covariate ", name, " cannot be told apart from the conditions")
    }
  }
  kept
}

# The columns that do not follow from the cells and the columns before them.
independent <- function(columns, cell) {
  left <- crossprod(centred(columns, cell))
  kept <- integer()
  for (index in seq_len(ncol(columns))) {
    if (left[index, index] > 1e-9 * sum(columns[, index]^2)) {
      kept <- c(kept, index)
      left <- left - tcrossprod(left[, index]) / left[index, index]
    }
  }
  kept
}

# Steps 2 and 3. Cells are numbered from 1, group by group.
# An ordinal outcome has a layer of rows for each threshold, and any other has one.
fit_model <- function(model, values, cell, strata, adjusters) {
  family <- FAMILIES[[model]]
  rows <- length(values)
  cells <- max(cell)
  points <- if (model == "ordinal") sort(unique(values)) else c(0, 1)
  steps <- diff(points)
  responses <- if (model == "ordinal") c(outer(values, head(points, -1), ">")) else values
  middle <- if (model %in% c("binary", "ordinal")) 0.5 else mean(values)
  responses <- responses + NUDGE * (middle - responses)

  layers <- length(steps)
  row <- rep(seq_len(rows), layers)
  intercept <- (cell[row] - 1) * layers + rep(seq_len(layers), each = rows)
  design <- cbind(diag(cells * layers)[intercept, ], adjusters[row, , drop = FALSE])
  shared <- cells * layers + seq_len(ncol(adjusters))
  coefficients <- c(family$linkfun(c(tapply(responses, intercept, mean))), numeric(ncol(adjusters)))
  if (ncol(adjusters) > 0) coefficients <- solved(model, responses, design, coefficients)

  # What the model predicts for each row if it were in each group, and how that changes with the terms.
  predictions <- matrix(0, rows, cells / strata)
  derivative <- matrix(0, length(coefficients), cells / strata)
  offsets <- c(adjusters %*% coefficients[shared])
  for (one in seq_len(cells)) {
    group <- (one - 1) %/% strata + 1
    own <- (one - 1) * layers + seq_len(layers)
    linear <- c(outer(offsets, coefficients[own], "+"))
    slopes <- matrix(family$mu.eta(linear) * rep(steps, each = rows), rows) / (rows * strata)
    predictions[, group] <- predictions[, group] + matrix(family$linkinv(linear), rows) %*% steps / strata
    derivative[own, group] <- colSums(slopes)
    derivative[shared, group] <- derivative[shared, group] + c(rowSums(slopes) %*% adjusters)
  }
  means <- colMeans(predictions)

  linear <- c(design %*% coefficients)
  expected <- family$linkinv(linear)
  deviation <- sqrt(family$variance(expected))
  weighted <- qr(design * family$mu.eta(linear) / deviation, tol = 0)
  list(
    means = points[1] + (means - NUDGE * middle * sum(steps)) / (1 - NUDGE), # m
    row = row,
    basis = qr.Q(weighted), # Q
    gradient = backsolve(qr.R(weighted), derivative, transpose = TRUE), # L
    residuals = (responses - expected) / deviation, # e
    shares = sweep(predictions, 2, means) / rows, # (f - m) / N
    is_exact = max(abs(responses - expected)) < 1e-5 * population_sd(responses)
  )
}

# The steps that glm() takes. It stops once the deviance settles; this goes on until the coefficients do.
solved <- function(model, responses, design, coefficients) {
  family <- FAMILIES[[model]]
  tolerance <- switch(model, linear = 1e-6 * max(abs(responses)), 1e-5)
  for (step in 1:200) {
    linear <- c(design %*% coefficients)
    expected <- family$linkinv(linear)
    slope <- family$mu.eta(linear)
    weights <- slope^2 / family$variance(expected)
    working <- (responses - expected) / slope
    if (model == "time") {
      # Newton's steps, kept short. The usual ones overshoot for ever after one very long time.
      weights <- responses / expected
      working <- working / weights
    }
    if (!all(is.finite(weights))) break
    change <- lm.wfit(design, working, weights, tol = 1e-13)$coefficients
    if (!all(is.finite(change))) break
    coefficients <- coefficients + change / if (model == "time") max(1, abs(design %*% change)) else 1
    if (max(abs(change)) <= tolerance) return(coefficients)
  }
  give_up("the model does not converge")
}

# Step 4: the CR2 covariance of the groups' means, and each cluster's P and W.
clustered <- function(fit, cluster) {
  cluster <- factor(cluster)
  parts <- lapply(split(seq_along(fit$row), cluster[fit$row]), function(own) {
    basis <- fit$basis[own, , drop = FALSE]
    parts <- svd(basis)
    free <- 1 - parts$d^2
    stretch <- parts$d * (free > 1e-5) / sqrt(pmax(free, 1e-5))
    adjusted <- parts$u %*% (stretch * crossprod(parts$v, fit$gradient))
    list(score = fit$residuals[own] %*% adjusted, square = crossprod(adjusted),
         projection = crossprod(basis, adjusted))
  })
  scores <- do.call(rbind, lapply(parts, `[[`, "score")) + rowsum(fit$shares, cluster)
  list(covariance = crossprod(scores), parts = parts)
}

# C E C'.
expected_covariance <- function(clusters, contrasts) {
  each <- lapply(clusters$parts, function(part) part$square - crossprod(part$projection))
  contrasts %*% Reduce(`+`, each) %*% t(contrasts)
}

# Satterthwaite's for one contrast, and Hotelling's approximation (HTZ) for several.
degrees_of_freedom <- function(clusters, contrasts) {
  size <- nrow(contrasts)
  scaled <- backsolve(chol(expected_covariance(clusters, contrasts)), contrasts, transpose = TRUE)
  spread <- function(square) sum(square^2) + trace_of(square)^2
  total <- 0
  for (part in clusters$parts) {
    shared <- crossprod(part$projection %*% t(scaled))
    total <- total + spread(scaled %*% part$square %*% t(scaled) - shared) - spread(shared)
  }
  projections <- lapply(seq_len(size), function(one) {
    sapply(clusters$parts, function(part) part$projection %*% scaled[one, ])
  })
  for (first in projections) {
    for (second in projections) {
      cross <- tcrossprod(first, second)
      total <- total + sum(cross^2) + sum(cross * t(cross))
    }
  }
  size * (size + 1) / total
}

# Steps 5 and 6: the covariance of the contrasts, its eta, and the test's degrees of freedom.
# `rows` has the columns value, person, unit, group and cell.
covariance_of <- function(contrasts, fit, rows, kind, is_sampled) {
  size <- nrow(contrasts)
  of_contrasts <- function(covariance) contrasts %*% covariance %*% t(contrasts)
  people <- clustered(fit, rows$person)
  units <- if (is_sampled) clustered(fit, rows$unit)

  # A group with little or no spread is still not known exactly.
  is_whole <- !kind %in% c("continuous", "time")
  is_constant <- c(tapply(rows$value, rows$group, count_distinct)) == 1
  least <- ifelse(
    is_constant,
    (if (is_whole) 1 else sd(rows$value)) * 2 / (tapply(rows$person, rows$group, count_distinct) + 4),
    if (kind == "binary") 2 / (tabulate(rows$group) + 4) else 0
  )
  added <- diag(pmax(least^2 - diag(people$covariance), 0))

  shown <- people$covariance + if (is_sampled) units$covariance else 0
  if (is_whole && any(is_constant)) {
    shown <- shown + added
  } else if (fit$is_exact) {
    give_up("the model predicts every value exactly, so there is no error to test against")
  }
  if (min(eigen(of_contrasts(shown), symmetric = TRUE)$values) < (1e-6 * population_sd(rows$value))^2) {
    give_up("the difference is the same for everyone, so there is no error to test against")
  }

  gradient <- fit$gradient %*% t(contrasts)
  expected <- expected_covariance(people, contrasts)
  seen <- trace_of(solve(crossprod(gradient), expected, tol = 0)) / size
  if (seen < 1e-6 || min(eigen(expected, symmetric = TRUE)$values) <= 0) {
    give_up("there are too few people for a model with this many terms")
  }
  of_people <- of_contrasts(people$covariance / seen + added)
  people_df <- degrees_of_freedom(people, contrasts)
  if (!is_sampled) return(list(covariance = of_people, eta = people_df, df = people_df - size + 1))

  # Both clusterings hold the noise of single rows, which must count only once.
  of_units <- of_contrasts(units$covariance)
  scores <- rowsum(fit$residuals * (fit$basis %*% gradient), fit$row)
  scores <- centred(centred(scores, rows$person, rows$cell), rows$unit, rows$cell)
  scores <- rowsum(scores, paste(rows$person, rows$unit))
  in_cells <- count_distinct(paste(rows$person, rows$cell)) + count_distinct(paste(rows$unit, rows$cell))
  free <- nrow(rows) + max(rows$cell) - in_cells
  noise <- crossprod(scores) * if (free > 0) nrow(rows) / free else 0
  both <- of_people + of_units
  shares <- sapply(list(of_people, of_units, noise), function(part) trace_of(solve(both, part)) / size)
  kept <- 1 - min(shares)
  eta <- 1 / (shares[1]^2 / people_df + shares[2]^2 / degrees_of_freedom(units, contrasts))
  df <- 1 / (1 / (eta - size + 1) + (1 / kept^2 - 1) / (size * eta))
  list(covariance = kept * both, eta = eta, df = df)
}
