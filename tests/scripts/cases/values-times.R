# Time stamps broken into fields, and their formats
moment <- strptime(c("5/3/2021 14:05", "31/12/1999 23:59", "30/2/2020 1:00"), "%d/%m/%Y %H:%M", tz = "Europe/Paris")
moment
length(moment)
c(moment$year, moment$mon, moment$mday, moment$wday, moment$yday, moment$hour, moment$isdst)
class(moment + 60)
class(data.frame(at = moment)$at)
as.Date(moment)
moment[1] - moment[2]
unlist(as.POSIXlt(as.Date("2024-02-29")))
trunc(moment[1], "days")
round(moment[2], "hours")
format(moment[1], "%a %e %b %y, week %U or %V, %I:%M %p %z %Z, %OS2")
format(as.Date(-719000), "%Y %C %F %j")
strptime("2020-06-01 10:00 +0200", "%F %R %z", tz = "UTC")
strptime("1/2/68 3:04 pm", "%m/%d/%y %I:%M %p")
seq(as.POSIXct(moment[1]), by = "month", length.out = 2)
seq(as.Date("2020-01-31"), by = "2 weeks", length.out = 3)
moment[2] <- NA
moment
