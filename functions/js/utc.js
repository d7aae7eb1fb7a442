// Makes UTC the local time zone of Date. The interpreter's own is the host's, and it has no setting for it.
((Host) => {
  const methods = Host.prototype;
  const define = (object, properties) => {
    for (const [name, value] of Object.entries(properties)) {
      Object.defineProperty(object, name, { value, writable: true, configurable: true });
    }
  };

  for (const part of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    methods["get" + part] = methods["getUTC" + part];
    methods["set" + part] = methods["setUTC" + part];
  }
  const written = (write) => function () {
    return isNaN(this.getTime()) ? "Invalid Date" : write(this, ...this.toUTCString().split(/,? /));
  };
  const date = (_, weekday, day, month, year) => `${weekday} ${month} ${day} ${year}`;
  const localeDate = (d, _, day, month, year) => `${String(d.getUTCMonth() + 1).padStart(2, "0")}/${day}/${year}`;
  const localeTime = (...parts) => parts[5];
  const time = (...parts) => `${localeTime(...parts)} GMT+0000 (UTC)`;
  define(methods, {
    constructor: Date,
    getDay: methods.getUTCDay,
    getTimezoneOffset() { return isNaN(this.getTime()) ? NaN : 0; },
    getYear() { return this.getUTCFullYear() - 1900; },
    setYear(year) { return this.setUTCFullYear(new Host(Host.UTC(year)).getUTCFullYear()); },
    toDateString: written(date),
    toTimeString: written(time),
    toString: written((...parts) => `${date(...parts)} ${time(...parts)}`),
    toLocaleDateString: written(localeDate),
    toLocaleTimeString: written(localeTime),
    toLocaleString: written((...parts) => `${localeDate(...parts)}, ${localeTime(...parts)}`),
  });

  function parse(text) {
    const iso = /^((?:[+-]\d{6}|\d{4})(?:-\d\d){0,2})(T[\d:.,]+)?(Z|[+-]\d\d(?::?\d\d)?)?$/.exec(text);
    // In any other form, a zone that the text names overrides the one before it.
    return Host.parse(iso ? iso[1] + (iso[2] ?? "T00:00") + (iso[3] ?? "Z") : "UTC " + text);
  }

  function Date(...args) {
    if (!new.target) return Host();
    if (args.length > 1) {
      args = [Host.UTC(...args)];
    } else if (args.length == 1 && !(args[0] instanceof Host) && typeof (args[0] + 0) == "string") {
      args = [parse(args[0])];
    }
    return Reflect.construct(Host, args, new.target);
  }
  Date.prototype = methods;
  define(Date, { parse, UTC: Host.UTC, now: Host.now });
  globalThis.Date = Date;
})(Date);
