# shellcheck shell=bash
# Bash completion for quire. The commands and options come from its own --help.
_quire() {
    local current=${COMP_WORDS[COMP_CWORD]} at=1 words=
    while [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} == --* ]]; do
        if [[ ${COMP_WORDS[at]} == --json ]]; then
            at=$((at + 1))
        elif [[ ${COMP_WORDS[at + 1]} == = ]]; then # Bash splits --root=DIR in three.
            at=$((at + 3))
        else
            at=$((at + 2))
        fi
    done
    if [[ ${COMP_WORDS[COMP_CWORD - 1]} == --sandbox && $at -gt $COMP_CWORD ]]; then
        words="bwrap docker podman kubernetes enclosed local none"
    elif [[ $current == -* ]]; then
        local command=()
        [[ $at -ge $COMP_CWORD ]] || command=("${COMP_WORDS[at]}")
        words=$("$1" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z0-9-]+' | sort -u)
    elif [[ $at -eq $COMP_CWORD ]]; then
        words=$("$1" --help | sed -n '/^Options:/q; s/^  \([a-z][a-z-]*\) .*/\1/p' | sort -u)
    elif [[ $((at + 1)) -eq $COMP_CWORD ]]; then
        case ${COMP_WORDS[at]} in
        call) words=$("$1" reference tools | sed -n 's/^## //p') ;;
        reference) words="tools xlsx docx pptx" ;;
        skills) words="list install" ;;
        workspace) words="create list status diff log branch commit export destroy" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _quire quire
