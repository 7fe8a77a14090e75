# CAM's pruning by mgcv. Reads a CSV table in causal order; prints the edges, then the seconds.
library(mgcv, quietly = TRUE)
data <- read.csv(file("stdin"))
started <- proc.time()[["elapsed"]]
for (place in seq_along(data)[-1]) {
  effect <- names(data)[place]
  causes <- head(names(data), place - 1)
  functions <- min(10, max(3, ceiling(nrow(data) / length(causes) / 3)))
  model <- gam(reformulate(sprintf("s(%s, k = %d)", causes, functions), effect), data = data)
  writeLines(sprintf("%s %s", causes[summary(model)$s.table[, "p-value"] <= 0.001], effect))
}
writeLines(format(proc.time()[["elapsed"]] - started))
