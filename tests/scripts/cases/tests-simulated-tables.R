# Synthetic tables. The uniform after each test shows that it used as much of the stream as R's.
tables <- list(
  sparse = matrix(c(1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 1, 1), 3),
  tall = matrix(c(6300, 6210, 6195, 6290, 6200, 6290, 6305, 6210), 4),
  square = matrix(c(760, 735, 741, 772, 748, 766, 729, 751, 733, 759, 781, 724, 755, 742, 738, 769), 4),
  lopsided = matrix(c(90000, 3, 41, 88000, 6, 35, 500, 0, 1), 3)
)
set.seed(31)
for (counts in tables) {
  print(chisq.test(counts, simulate.p.value = TRUE, B = 3000)$p.value)
  print(fisher.test(counts, simulate.p.value = TRUE, B = 700)$p.value)
  print(runif(1))
}
