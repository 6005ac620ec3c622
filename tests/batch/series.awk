# Prints made-up monthly series of 5 to 9 years: awk -v count=1000 -f series.awk
BEGIN {
  print "unique_id,ds,y"
  state = 1
  for (s = 0; s < count; s++) {
    for (t = 0; t < 60 + s % 5 * 12; t++) {
      state = state * 16807 % 2147483647
      y = 100 + s % 50 + 10 * sin(t * 0.5236) + state % 500 / 100
      printf "s%d,%d-%02d-01,%.2f\n", s, 2010 + int(t / 12), t % 12 + 1, y
    }
  }
}
