# Turns Meson's test log into one line for each case: "passed BUILD NAME", "failed BUILD NAME" or
# "skipped BUILD NAME: REASON". Each result in a program's TAP is a case; without TAP, it is one.

def tap_cases:
  (.stdout // "") | split("\n")[]
  | capture("^(?<not>not )?ok\\b[ 0-9]*(- )?(?<name>.*?) *(\\([0-9.]+s\\))?"
            + " *(?<skip># *SKIP *(?<reason>.*))?$")
  | if .not then ["failed", .name]
    elif .skip then ["skipped", "\(.name): \(.reason)"]
    else ["passed", .name] end;

# A rig can be fetched, but a GPU cannot.
def skip_counts_as: if .name | endswith("-gpu") then "skipped" else $missing_rig end;

# A crash, a timeout or a sanitizer's report can fail a program whose cases all passed.
def program_cases:
  [tap_cases] as $cases
  | $cases[],
    if .result == "OK" then select($cases == []) | ["passed", "as a whole"]
    elif .result == "SKIP" then
      select($cases == [])
      | [skip_counts_as, "did not run: \((.stdout // "") + (.stderr // "") | split("\n")[0])"]
    else select($cases | all(.[0] != "failed")) | ["failed", "as a whole: \(.result)"] end;

(.[] | .name as $program | program_cases | "\(.[0]) \($build) \($program): \(.[1])"),
($left_out | split("\n")[] | "\($missing_rig) \($build) the tests of the plugin for \(.)")
