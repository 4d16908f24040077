# judge itself lists the problems and the cases. fish adds the files.
function __fish_judge_names
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    set -l after (commandline -op)
    set -e after[1..(count $before)]
    test -z "$typed"; or set -e after[1]
    set -l word (string unescape -- $typed)
    command judge completions fish -- (count $before) $before "$word" $after 2>/dev/null | tail -n +2
end

complete -c judge -a '(__fish_judge_names)'
complete -c judge -n '__fish_judge_using_subcommand new' -l with -x -a '(__fish_judge_names)'
