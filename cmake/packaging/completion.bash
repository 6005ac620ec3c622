# Bash completion for emmsp and emmsp-bench. It reads their --help, so it never goes stale.
# shellcheck shell=bash

_emmsp() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 words='' value=''
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help 2>/dev/null |
      sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')"
  else
    local options
    options=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -E '^ +-')
    if [[ $previous == --[a-z]* ]]; then
      value=$(awk -v flag="$previous" '{ gsub(",", " ")
        for (i = 1; i <= 2; i++) if ($i == flag) print $(i + 1) }' <<<"$options")
    fi
    if [[ $value == *'|'* ]]; then
      # Capitals stand for a number, as in N|all, and what is in brackets is optional.
      words=$(tr '|' '\n' <<<"${value%%\[*}" | grep -v '^[[:upper:]]')
    elif [[ $current == -* ]]; then
      words=$(grep -oE -- '--[a-z][a-z-]*' <<<"$options" | sort -u)
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _emmsp emmsp emmsp-bench
