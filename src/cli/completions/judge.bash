# judge itself lists the problems and the cases, quoted for this line.
_judge() {
    local line=${COMP_LINE:0:COMP_POINT} kind='' name
    COMPREPLY=()
    {
        read -r kind
        while IFS= read -r name; do COMPREPLY+=("$name"); done
    } < <(command judge completions bash -- "${line%"$2"}" "$2" "${COMP_LINE:COMP_POINT}" 2>/dev/null)
    # The bash of macOS has no compopt.
    case $kind in
        targets) [[ ${COMPREPLY[*]} != */ ]] || compopt -o nospace 2>/dev/null ;;
        values) compopt +o default +o bashdefault 2>/dev/null ;;
        *) _judge_flags "$@" ;;
    esac
    return 0
}
