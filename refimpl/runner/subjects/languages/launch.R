# Serve an R function: Rscript launch.R FILE FUNCTION

local({
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
  words <- commandArgs(trailingOnly = TRUE)
  here <- dirname(gsub("~+~", " ", script, fixed = TRUE)) # how Rscript passes a space
  # Apart from the global environment, where the user's names would hide R's own from the loop.
  loop <- new.env(parent = parent.env(globalenv()))
  source(file.path(here, "serve.R"), local = loop)
  source(words[1])
  if (!exists(words[2], mode = "function")) stop(words[1], " has no function ", words[2], call. = FALSE)
  loop$serve(get(words[2], globalenv(), mode = "function"), words[2])
})
