"""The test of one hypothesis, against R's packages for the same method and for mixed models."""

import shutil
import subprocess

import numpy as np
import pytest
from pytest import approx

from app.analysis.declared.finding import VALUE
from app.analysis.declared.fit import fit
from benchmarks.hypotheses import Design, plan, study
from tests.support.studies import missing

pytestmark = pytest.mark.slow

CASES = {
    "blocks": (Design("", 23, 6, varies_by="block", has_covariate=True), "continuous"),
    "three": (Design("", 25, 4, "abc", has_covariate=True), "continuous"),
    "binary": (Design("", 60, 6, has_covariate=True), "binary"),
    "count": (Design("", 60, 6, has_covariate=True), "count"),
    "time": (Design("", 60, 6, has_covariate=True), "time"),
    "crossed": (Design("", 40, 16, varies_by="turn", is_sample=True), "continuous"),
}
SCRIPT = """
suppressMessages({library(clubSandwich); library(lme4); library(emmeans)})
rows <- function(name) transform(read.csv(paste0(name, ".csv")), task = factor(task))
say <- function(name, ...) cat(name, format(c(...), digits = 12), "\\n")

d <- rows("blocks")
m <- lm(y ~ first + task + block + trait, d)
r <- coef_test(m, "CR2", cluster = d$participant, coefs = "firstb")
say("blocks", -r$beta, r$SE, r$df_Satt, r$p_Satt)

d <- rows("three")
m <- lm(y ~ first + task + trait, d)
r <- Wald_test(m, constrain_zero(2:3), "CR2", cluster = d$participant, test = "HTZ")
say("three", r$Fstat, r$df_denom, r$p_val)

families <- list(binary = quasibinomial(), count = quasipoisson(), time = Gamma("log"))
for (name in names(families)) {
  d <- rows(name)
  m <- glm(y ~ first + task + trait, families[[name]], d, epsilon = 1e-14, maxit = 100)
  V <- as.matrix(vcovCR(m, d$participant, "CR2"))
  difference <- function(b) {
    at <- function(level) { X <- model.matrix(m); X[, "firstb"] <- level; mean(m$family$linkinv(X %*% b)) }
    at(0) - at(1)
  }
  b <- coef(m)
  g <- apply(diag(1e-6, length(b)), 1, function(h) (difference(b + h) - difference(b - h)) / 2e-6)
  say(name, difference(b), sqrt(g %*% V %*% g))
}

d <- rows("crossed")
m <- lmer(y ~ first + (first | participant) + (first | task), d)
r <- summary(pairs(emmeans(m, "first", lmer.df = "asymptotic")))
say("crossed", r$estimate, r$SE)
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each case's finding, and R's numbers."""
    if not shutil.which("Rscript"):
        missing("R is not installed")
    folder, findings = tmp_path_factory.mktemp("r"), {}
    for name, (design, kind) in CASES.items():
        rows, _ = study(design, kind, 0.5, np.random.default_rng(2))
        rows.rename(columns={VALUE: "y"}).to_csv(folder / f"{name}.csv", index=False)
        findings[name] = fit(plan(design, kind), rows, 0.05)
    (folder / "check.R").write_text(SCRIPT)
    ran = subprocess.run(["Rscript", "check.R"], cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    lines = map(str.split, ran.stdout.splitlines())
    return {name: (findings[name], [float(number) for number in numbers]) for name, *numbers in lines}


def test_a_linear_contrast_equals_club_sandwichs(results):
    finding, in_r = results["blocks"]
    assert [finding.difference.estimate, finding.standard_error, finding.df, finding.p] == approx(in_r)


def test_several_contrasts_equal_club_sandwichs_htz_test(results):
    finding, in_r = results["three"]
    assert [finding.statistic, finding.df, finding.p] == approx(in_r)


@pytest.mark.parametrize("name", ["binary", "count", "time"])
def test_other_families_equal_rs_estimate_and_are_near_its_error(results, name):
    """R's error here takes the covariates as fixed, and its CR2 weights the rows in another way."""
    finding, (difference, error) = results[name]
    assert finding.difference.estimate == approx(difference)
    assert finding.standard_error == approx(error, rel=0.03)


def test_sampled_stimuli_are_near_a_mixed_model_with_crossed_slopes(results):
    finding, (difference, error) = results["crossed"]
    assert finding.difference.estimate == approx(difference, abs=error / 4)
    assert finding.standard_error == approx(error, rel=0.15)
