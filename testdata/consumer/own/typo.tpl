fine
%{cudart_lbi}
