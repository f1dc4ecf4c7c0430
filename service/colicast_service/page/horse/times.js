// Times, which are kept as milliseconds since 1970, in the device's own zone and style.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const format = (time, options) => new Date(time).toLocaleString([], options);

export const clock = (time) => format(time, { timeStyle: "short" });

export const dated = (time) => format(time, { dateStyle: "medium", timeStyle: "short" });

export const dayAndClock = (time) =>
  `${format(time, { day: "numeric", month: "short" })} ${clock(time)}`;

// Within one night the clock is enough, even across midnight.
export const when = (time) => (Date.now() - time < 18 * HOUR ? clock(time) : dayAndClock(time));

export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / MINUTE);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours >= 1) return minutes % 60 ? `${hours} h ${minutes % 60} min` : `${hours} h`;
  return minutes >= 1 ? `${minutes} min` : "under a minute";
}

// 2027-01-04 03:20:15
export function localIso(time) {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * MINUTE);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
