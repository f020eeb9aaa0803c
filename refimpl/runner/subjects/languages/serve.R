# The subject's end of refimpl's protocol, version 1. It needs base R, and no change.

serve <- local({
  read_json <- function(line) {
    pattern <- '"(?:[^"\\\\]++|\\\\.)*+"|[][{}]|[^][{}",:\\s]+'
    tokens <- regmatches(line, gregexpr(pattern, line, perl = TRUE))[[1]]
    at <- 0
    take <- function() tokens[[at <<- at + 1]]
    items <- function(end) {
      found <- list()
      while (tokens[[at + 1]] != end) found[length(found) + 1] <- list(value())
      take()
      found
    }
    value <- function() {
      token <- take()
      switch(substr(token, 1, 1),
        "[" = items("]"),
        "{" = {
          found <- items("}")
          setNames(found[c(FALSE, TRUE)], unlist(found[c(TRUE, FALSE)]))
        },
        '"' = substr(token, 2, nchar(token) - 1),
        t = TRUE, f = FALSE, n = NULL,
        as.numeric(token)
      )
    }
    value()
  }

  write_json <- function(value) {
    if (is.null(value)) return("null")
    if (is.list(value) || length(value) != 1) {
      items <- vapply(value, write_json, "", USE.NAMES = FALSE)
      if (is.null(names(value))) return(sprintf("[%s]", paste(items, collapse = ",")))
      return(sprintf("{%s}", paste(sprintf("%s:%s", write_text(names(value)), items), collapse = ",")))
    }
    if (is.logical(value)) tolower(value) else if (is.numeric(value)) sprintf("%.17g", value) else write_text(value)
  }

  write_text <- function(text) {
    text <- iconv(as.character(text), "", "UTF-8", sub = "?")
    paste0('"', gsub("[\001-\037]", " ", gsub('(["\\\\])', "\\\\\\1", text, perl = TRUE), perl = TRUE), '"')
  }

  # Arrays travel as bytes, because R does not read every decimal to the nearest double.
  unpack <- function(packed) {
    codes <- as.integer(charToRaw(packed$hex))
    digits <- matrix(codes - 48L - 39L * (codes > 57L), nrow = 2)
    bytes <- as.raw(16L * digits[1, ] + digits[2, ])
    shape <- unlist(packed$shape)
    read <- function(what, size) readBin(bytes, what, prod(shape), size, endian = "little")
    numbers <- switch(packed$dtype,
      float64 = read("double", 8), float32 = read("double", 4), int32 = read("integer", 4),
      stop("R has no ", packed$dtype)
    )
    if (length(shape) == 2) matrix(numbers, shape[1], shape[2], byrow = TRUE) else numbers
  }

  pack <- function(numbers) {
    if (is.null(numbers)) numbers <- NA
    if (is.data.frame(numbers)) numbers <- as.matrix(numbers)
    if (!is.numeric(numbers) && !is.logical(numbers)) stop("a quantity is a ", class(numbers)[1], ", not numbers")
    shape <- if (is.matrix(numbers)) dim(numbers) else if (length(numbers) != 1) length(numbers)
    bytes <- writeBin(as.double(t(numbers)), raw(), endian = "little")
    list(dtype = "float64", shape = as.list(shape), hex = paste(bytes, collapse = ""))
  }

  greet <- function(routine, name) {
    declared <- as.list(attr(routine, "refimpl"))
    about <- names(declared) %in% c("name", "version")
    greeting <- list(protocol = 1, packed = TRUE, name = name)
    greeting$declarations <- if (any(!about)) declared[!about]
    modifyList(greeting, lapply(declared[about], format))
  }

  write_values <- function(values) {
    if (is.null(values)) return(list(status = "unsupported"))
    if (is.null(names(values))) stop("it returned no named list of quantities")
    list(status = "answered", values = lapply(values, pack))
  }

  answer <- function(routine, fields) {
    case <- lapply(fields, function(field) if (is.list(field)) unpack(field) else field)
    warned <- character()
    note <- function(warning) {
      warned <<- union(warned, conditionMessage(warning))
      invokeRestart("muffleWarning")
    }
    failure <- function(status) function(error) list(status = status, message = toString(conditionMessage(error)))
    sink(stderr()) # what the routine prints is not a reply
    on.exit(sink())
    reply <- tryCatch(error = failure("refused"), {
      values <- withCallingHandlers(routine(case), warning = note)
      tryCatch(write_values(values), error = failure("crashed"))
    })
    c(reply, list(warnings = as.list(warned)))
  }

  function(routine, name = deparse(substitute(routine))) {
    force(name)
    requests <- file("stdin", "r")
    while (length(line <- readLines(requests, n = 1))) {
      request <- read_json(line)
      reply <- switch(request$op,
        hello = greet(routine, name),
        echo = list(values = pack(unpack(request$values))),
        fit = answer(routine, request$case)
      )
      writeLines(c("", write_json(c(list(id = request$id), reply))), useBytes = TRUE)
      flush(stdout())
    }
  }
})
