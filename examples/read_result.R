# Prints each storage's utilisation, its interval, and the share of single runs in which it passed 0.8.
# usage: Rscript read_result.R RESULT.h5
library(ncdf4)

result <- nc_open(commandArgs(trailingOnly = TRUE)[1])
# R reverses the dimensions: figures are [entity, scenario], and samples [entity, replication, scenario].
read <- function(name) ncvar_get(result, paste0("storage/utilisation/", name), collapse_degen = FALSE)
labels <- function(name) result$dim[[paste0("storage/utilisation/", name)]]$vals

figures <- expand.grid(entity = labels("entity"), scenario = labels("scenario"))
for (name in c("estimate", "ci_low", "ci_high")) figures[[name]] <- as.vector(read(name))
figures$overloaded <- as.vector(apply(read("samples") > 0.8, c(1, 3), mean, na.rm = TRUE))
write.csv(figures, row.names = FALSE)
nc_close(result)
