# The data types that are part of the language itself. `Scope::primitive_type` says which versions have which.
tosca_definitions_version: tosca_2_0

data_types:
  string: { description: Text. }
  integer: { description: A whole number of up to 64 bits. }
  float: { description: A floating-point number. }
  boolean: { description: True or false. }
  bytes: { description: Binary data in Base64. }
  nil: { description: The value null and nothing else. }
  "null": { description: The value null and nothing else. }
  timestamp: { description: A date or an instant. }
  version: { description: "A version such as 1.2.0." }
  range: { description: A lower and an upper bound. }
  scalar: { description: A number with a unit. }
  list: { description: Entries of one type in order. }
  map: { description: Entries of one type by key. }

  scalar-unit.size:
    derived_from: scalar
    description: An amount of data.
    units:
      { B: 1, kB: 1.0e3, KiB: 1024, MB: 1.0e6, MiB: 1048576, GB: 1.0e9, GiB: 1073741824, TB: 1.0e12, TiB: 1099511627776 }
  scalar-unit.time:
    derived_from: scalar
    description: A length of time.
    units: { ns: 1.0e-9, us: 1.0e-6, ms: 1.0e-3, s: 1, m: 60, h: 3600, d: 86400 }
  scalar-unit.frequency:
    derived_from: scalar
    description: A number of cycles per second.
    units: { Hz: 1, kHz: 1.0e3, MHz: 1.0e6, GHz: 1.0e9 }
  scalar-unit.bitrate:
    derived_from: scalar
    description: A speed of data transfer.
    units: { bps: 1, Bps: 8 }
    prefixes:
      { "": 1, K: 1.0e3, Ki: 1024, M: 1.0e6, Mi: 1048576, G: 1.0e9, Gi: 1073741824, T: 1.0e12, Ti: 1099511627776 }
