# judge itself lists the problems and the cases.
_judge() {
    local -a typed names expl
    local ret=1
    typed=("${(@Q)words}")
    typed[CURRENT]=${(Q)PREFIX}
    names=(${(f)"$(command judge completions zsh -- $((CURRENT - 1)) "${typed[@]}" 2>/dev/null)"})
    case ${names[1]-} in
        (targets)
            _wanted problems expl problem compadd -- "${(@)names[2,-1]}" && ret=0
            _files && ret=0
            return ret
            ;;
        (values)
            compset -P 1 '--*='
            _wanted values expl value compadd -- "${(@)names[2,-1]}"
            ;;
        (*) _judge_flags "$@" ;;
    esac
}
